# The publications' sizes, and enough random draws to smooth every curve.
discrimination: {populations: 50, splits: 20, shuffles: 100}
