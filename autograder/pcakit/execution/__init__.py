"""Calling an answer: the protocol, the limits on a call, and bans. It suits any system."""
