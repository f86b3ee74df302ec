#ifndef OPTIONS_H
#define OPTIONS_H

double call_price(double spot, double strike, double years, double rate, double volatility);

#endif
