# Before a test imports NumPy, so that it starts with the one thread that the package asks for.
import analysis  # noqa: F401
