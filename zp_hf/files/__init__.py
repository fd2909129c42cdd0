"""Bytes to text, archives, tables and safe writing."""
