"""The constituent-by-constituent labeler of Pradhan et al., section 3."""
