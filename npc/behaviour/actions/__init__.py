"""What steps and scripts have an NPC do, each as a coroutine over a controller."""
