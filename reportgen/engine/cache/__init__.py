"""Keeps values between builds, under the digest of all that they depend on."""
