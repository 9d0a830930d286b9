// Finish, in scenery/props/materials.py.
const int DYED = 1, COURSED = 2, GLOWING = 3, LANTERN = 4, WATER = 5, GLASS = 6, OUTLOOK = 7;
