/* Values for tests to try: edges of ranges, masks, small numbers and plain random bits. */
#pragma once
#include "ir/eval.h"
#include "support/random.h"
#include "support/text.h"

/* For a lane of up to 128 bits. */
uint128 ir_sample_lane(random_source *random, ir_type type);
ir_datum ir_sample_datum(random_source *random, ir_type type);
/* Every bit is random. */
ir_datum ir_random_datum(random_source *random, ir_type type);

bool ir_datum_equal(const ir_datum *a, const ir_datum *b);
/* In hexadecimal; a vector is <lane 0, lane 1, …>. */
void ir_datum_print(const ir_datum *datum, text *out);
