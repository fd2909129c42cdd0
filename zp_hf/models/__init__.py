"""The architectures. Modules named `processing` import no torch, so exported models use them too."""
