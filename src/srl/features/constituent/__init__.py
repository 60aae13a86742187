"""Features of a constituent as a candidate argument (Pradhan et al., section 3)."""
