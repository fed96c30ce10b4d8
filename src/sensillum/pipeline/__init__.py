"""What joins the science to Snakemake: settings, jobs, provenance, claims and the page."""
