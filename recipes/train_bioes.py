"""Fine-tune the sequence-labelling baseline for zero pronoun identification (Iwata et al., 2021, section 4.3).

accelerate launch recipes/train_bioes.py [CONFIG.yaml] [--flags]
"""

from zp_hf.training.run import main

if __name__ == "__main__":
    main("bioes")
