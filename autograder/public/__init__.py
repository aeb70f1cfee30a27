"""The graders that students receive."""
