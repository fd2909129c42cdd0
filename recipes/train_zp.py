"""Fine-tune zero pronoun identification as span QA (Iwata et al., 2021).

accelerate launch recipes/train_zp.py [CONFIG.yaml] [--preset paper] [--flags]
"""

from zp_hf.training.run import main

if __name__ == "__main__":
    main("zp")
