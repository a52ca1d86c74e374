"""Signing in, on allauth: passwords, providers and a second factor.

allauth speaks the protocols, checks codes and limits tries. What follows from an answer is decided
by our own views and actions, because accounts come only from invitations, and there is no mail.
"""
