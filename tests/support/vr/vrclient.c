/* The library that Valve's loader takes for SteamVR. stand_in.py fills in all that it does. */
typedef struct { float m[3][4]; } Matrix;

void *client_core_methods[7];
Matrix eye_to_head[2];

void *VRClientCoreFactory(const char *version, int *error) {
    static void *client_core = client_core_methods;
    *error = 0;
    return &client_core;
}

/* A ctypes callback cannot return a struct. */
Matrix get_eye_to_head(int eye) { return eye_to_head[eye]; }
