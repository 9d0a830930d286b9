"""Labels, cards and forms, laid out as shapes. The same ones go on a screen or in the world."""
