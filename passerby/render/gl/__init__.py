"""OpenGL plumbing: the window and context, shader programs, batches and culling."""
