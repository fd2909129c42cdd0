"""Build question data for a new domain with crowd workers: Takahashi et al. (2019), section 3."""
