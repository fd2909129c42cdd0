"""Build the ready model, from its teacher to its export. Run it again to resume.

accelerate launch recipes/build_ready.py [--output_dir FOLDER] [--teacher="FLAGS"] [--student="FLAGS"]
"""

from zp_hf.distillation.building import main

if __name__ == "__main__":
    main()
