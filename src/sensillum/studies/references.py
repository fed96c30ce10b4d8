"""The publications that a methods paragraph may cite."""

REFERENCES = {
    "Asari, Biot and Zador, 2008": (
        "Asari, Biot and Zador (2008) Sparse coding predicts noiseless sensory representations "
        "and noisy neurons. Computational and Systems Neuroscience, poster II-77."
    ),
    "Bialek et al., 1991": (
        "Bialek W, Rieke F, de Ruyter van Steveninck RR, Warland D (1991) Reading a neural code. "
        "Science 252:1854–1857."
    ),
    "Borst and Theunissen, 1999": (
        "Borst A, Theunissen FE (1999) Information theory and neural coding. Nature Neuroscience "
        "2:947–957."
    ),
    "Celani, Villermaux and Vergassola, 2014": (
        "Celani A, Villermaux E, Vergassola M (2014) Odor landscapes in turbulent environments. "
        "Physical Review X 4:041015."
    ),
    "Chen, Donoho and Saunders, 2001": (
        "Chen SS, Donoho DL, Saunders MA (2001) Atomic decomposition by basis pursuit. SIAM "
        "Review 43:129–159."
    ),
    "Holm, 1979": (
        "Holm S (1979) A simple sequentially rejective multiple test procedure. Scandinavian "
        "Journal of Statistics 6:65–70."
    ),
    "Huys et al., 2007": (
        "Huys QJM, Zemel RS, Natarajan R, Dayan P (2007) Fast population coding. Neural "
        "Computation 19:404–441."
    ),
    "King and Dehaene, 2014": (
        "King JR, Dehaene S (2014) Characterizing the dynamics of mental representations: the "
        "temporal generalization method. Trends in Cognitive Sciences 18:203–210."
    ),
    "Kohonen, 2013": (
        "Kohonen T (2013) Essentials of the self-organizing map. Neural Networks 37:52–65."
    ),
    "Ledoit and Wolf, 2004": (
        "Ledoit O, Wolf M (2004) A well-conditioned estimator for large-dimensional covariance "
        "matrices. Journal of Multivariate Analysis 88:365–411."
    ),
    "Marsat, Daly and Drew, 2023": (
        "Marsat G, Daly KC, Drew JA (2023) Characterizing neural coding performance for "
        "populations of sensory neurons: comparing a weighted spike distance metrics to other "
        "analytical methods. Frontiers in Neuroscience 17:1175629."
    ),
    "Nichols and Holmes, 2002": (
        "Nichols TE, Holmes AP (2002) Nonparametric permutation tests for functional "
        "neuroimaging: a primer with examples. Human Brain Mapping 15:1–25."
    ),
    "Rigolli et al., 2022": (
        "Rigolli N, Magnoli N, Rosasco L, Seminara A (2022) Learning to predict target location "
        "with turbulent odor plumes. eLife 11:e72196."
    ),
    "Sargolini et al., 2006": (
        "Sargolini F, Fyhn M, Hafting T, McNaughton BL, Witter MP, Moser MB, Moser EI (2006) "
        "Conjunctive representation of position, direction, and velocity in entorhinal cortex. "
        "Science 312:758–762."
    ),
    "Székely and Rizzo, 2013": (
        "Székely GJ, Rizzo ML (2013) Energy statistics: a class of statistics based on distances. "
        "Journal of Statistical Planning and Inference 143:1249–1272."
    ),
    "Tibshirani, 1996": (
        "Tibshirani R (1996) Regression shrinkage and selection via the lasso. Journal of the "
        "Royal Statistical Society B 58:267–288."
    ),
    "van Rossum, 2001": (
        "van Rossum MCW (2001) A novel spike distance. Neural Computation 13:751–763."
    ),
    "Victor and Purpura, 1996": (
        "Victor JD, Purpura KP (1996) Nature and precision of temporal coding in visual cortex: a "
        "metric-space analysis. Journal of Neurophysiology 76:1310–1326."
    ),
    "Walther et al., 2016": (
        "Walther A, Nili H, Ejaz N, Alink A, Kriegeskorte N, Diedrichsen J (2016) Reliability of "
        "dissimilarity measures for multi-voxel pattern analysis. NeuroImage 137:188–200."
    ),
    "Wilson, 1927": (
        "Wilson EB (1927) Probable inference, the law of succession, and statistical inference. "
        "Journal of the American Statistical Association 22:209–212."
    ),
    "Zhang et al., 1998": (
        "Zhang K, Ginzburg I, McNaughton BL, Sejnowski TJ (1998) Interpreting neuronal population "
        "activity by reconstruction: unified framework with application to hippocampal place "
        "cells. Journal of Neurophysiology 79:1017–1044."
    ),
    "Zou and Donner, 2008": (
        "Zou GY, Donner A (2008) Construction of confidence limits about effect measures: a "
        "general approach. Statistics in Medicine 27:1693–1702."
    ),
}


def in_full(brief: str) -> str:
    """Return a reference as it stands within a sentence."""
    return REFERENCES[brief].removesuffix(".")


def with_references(paragraph: str, evidence: str = "") -> str:
    """Follow a paragraph with each publication that it cites, in full and one to a line.

    Give the data's `evidence` unless the paragraph itself says when they are simulated.
    """
    if evidence == "simulated":
        paragraph = f"The data were simulated. {paragraph}"
    cited = [full for brief, full in REFERENCES.items() if f"{brief})" in paragraph]
    return "\n".join([paragraph, "", "References:", *cited]) if cited else paragraph
