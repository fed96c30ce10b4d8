"""The main result and the methods of the simulated population."""

import xarray as xr

from sensillum.information import options
from sensillum.information.comparisons import baseline, explained_share
from sensillum.information.study import POPULATIONS, SPLITS, STRETCH, TAU
from sensillum.studies.references import with_references


def main_result(study: xr.Dataset) -> str:
    means = baseline(study)
    few, every = means.isel(population_size=0), means.isel(population_size=-1)
    bits = [one["information"].sel(bound="lower").item() for one in (few, every)]
    errors = [one["error"].sel(decoder="unweighted").item() for one in (few, every)]
    return (
        f"As the model population grows from {few['population_size'].item()} to "
        f"{every['population_size'].item()} neurons, its information goes from {bits[0]:.3g} to "
        f"{bits[1]:.3g} bit/s, and the error in telling stimuli apart from {errors[0]:.0%} to "
        f"{errors[1]:.0%}, or {every['error'].sel(decoder='kl').item():.0%} with weights for each "
        "neuron and time. On average, an exponential in the information explains "
        f"{explained_share(study).mean().item():.0%} of the errors' variance."
    )


def methods(study: xr.Dataset) -> str:
    used = study.attrs
    return with_references(
        f"We simulated {used['neurons']} leaky integrate-and-fire neurons with sensillum (seed "
        f"{used['seed']}), after a published analysis (Marsat, Daly and Drew, 2023) but with our "
        f"own parameters. In each of {used['runs']} runs they were driven by {used['duration']:g} "
        f"s of Gaussian noise, flat up to {options.BAND:g} Hz, which was repeated "
        f"{used['repeats']} times. Their gains were spread evenly around {used['gain']:g} and "
        f"their own noise was {used['noise']:g}; each was also halved and doubled, without and "
        f"with a noise correlation of {used['correlation']:g}. The information rate of a "
        "population's summed spikes was bounded below by their coherence with the stimulus, and "
        "above by the coherence between repeats (Borst and Theunissen, 1999), in half-overlapping "
        f"Hann windows of {options.SEGMENT:g} s, less a jackknife estimate of bias. For the error, "
        f"{used['stretches']} stretches of {STRETCH * 1e3:g} ms served as stimuli, and spikes were "
        f"convolved with an alpha kernel (τ = {TAU * 1e3:g} ms). Pairs of held-out trials were "
        "judged same or different by their Euclidean distance, either unweighted or weighted by "
        "the Kullback-Leibler divergence of each neuron, or of each neuron and time. Both measures "
        f"were averaged over the same random populations, {POPULATIONS} of each size for each of "
        f"{SPLITS} splits of the trials. Errors were fitted by least squares with A exp(−I / I₀), "
        "I being the information. Intervals are Student's, over runs."
    )
