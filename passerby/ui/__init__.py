"""What is shown over a world, as plain data: panels, feedback and the camera. No OpenGL."""
