/* cc example.c $(pkg-config --cflags --libs fabricast) */
#include <fabricast.h>
#include <stdio.h>

int main(void) {
    const fabricast_collective_request request = {
        .struct_size = sizeof request, .op = "all_reduce", .bytes = 1 << 30};
    fabricast_platform *platform = NULL;
    fabricast_result *result = NULL;
    fabricast_error *error = fabricast_platform_load("h200-fattree-1024", NULL, NULL, &platform);
    if (error == NULL) {
        error = fabricast_predict(platform, &request, &result);
    }
    fabricast_platform_free(platform);
    if (error != NULL) {
        fprintf(stderr, "error: %s\n", fabricast_error_message(error));
        fabricast_error_free(error);
        return 1;
    }
    printf("all_reduce of 1 GiB on %.0f GPUs: %.2f us by %s (%s)\n",
           fabricast_result_figure(result, FABRICAST_GPUS),
           fabricast_result_figure(result, FABRICAST_TIME) * 1e6,
           fabricast_result_text(result, FABRICAST_ALGORITHM),
           fabricast_basis_name(fabricast_result_basis(result)));
    for (const char *const *line = fabricast_result_warnings(result); *line != NULL; line++) {
        printf("warning: %s\n", *line);
    }
    fabricast_result_free(result);
    return 0;
}
