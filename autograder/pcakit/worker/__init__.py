"""The processes that run student code, and the means of starting and stopping them."""
