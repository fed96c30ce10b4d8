"""One module for each way of storing spikes. `sensillum.spikes.read` chooses among them."""
