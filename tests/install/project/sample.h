enum { MOST_STEPS = 100 };
