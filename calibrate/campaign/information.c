#include "calibrate/campaign/information.h"

#include <gsl/gsl_linalg.h>
#include <math.h>

enum { SIDE = FC_PARAMETER_COUNT };

void fc_information_add_point(FcInformation *information, const double slopes[SIDE]) {
    for (int a = 0; a < SIDE; a++) {
        for (int b = 0; b < SIDE; b++) {
            information->cell[a][b] += slopes[a] * slopes[b];
        }
    }
}

void fc_information_add(FcInformation *information, const FcInformation *more) {
    for (int a = 0; a < SIDE; a++) {
        for (int b = 0; b < SIDE; b++) {
            information->cell[a][b] += more->cell[a][b];
        }
    }
}

/* The Cholesky factor of the information with the prior's added, which makes it definite. */
static gsl_matrix_view factorise(const FcInformation *information, const FcInformation *more,
                                 FcCovariance *room) {
    for (int a = 0; a < SIDE; a++) {
        for (int b = 0; b < SIDE; b++) {
            room->cell[a][b] =
                (a == b) + information->cell[a][b] + (more != NULL ? more->cell[a][b] : 0);
        }
    }
    gsl_matrix_view view = gsl_matrix_view_array((double *)room->cell, SIDE, SIDE);
    gsl_linalg_cholesky_decomp1(&view.matrix);
    return view;
}

double fc_information_worth(const FcInformation *information, const FcInformation *more) {
    FcCovariance factor;
    (void)factorise(information, more, &factor);
    double worth = 0;
    for (int a = 0; a < SIDE; a++) {
        worth += log(factor.cell[a][a]);
    }
    return worth;
}

FcCovariance fc_information_covariance(const FcInformation *information) {
    FcCovariance covariance;
    gsl_matrix_view view = factorise(information, NULL, &covariance);
    gsl_linalg_cholesky_invert(&view.matrix);
    return covariance;
}
