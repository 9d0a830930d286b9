"""What people do with their hands, eyes and faces while no user or event calls on them."""
