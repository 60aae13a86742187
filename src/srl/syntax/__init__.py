"""Batches of trees and frames, held as arrays."""
