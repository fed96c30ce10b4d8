# Snakemake reads this file on every run. Both lines let a killed run resume: outputs appear whole
# or not at all, and sensillum holds a lock of its own that ends with the process.
rerun-incomplete: true
nolock: true
