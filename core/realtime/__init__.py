"""Sockets: who may connect, their limits, messages between processes, and live pages."""
