"""Takes a corrected release into a student's folder, and keeps their work."""
