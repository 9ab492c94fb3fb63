"""Finds what an NPU lacks, or would do differently."""
