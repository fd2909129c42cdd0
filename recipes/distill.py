"""Teach a small, fast analyser what a large one finds in unlabelled text.

accelerate launch recipes/distill.py [CONFIG.yaml] TEACHER TEXTS… --output_dir OUT [--flags]
"""

from zp_hf.distillation.run import main

if __name__ == "__main__":
    main()
