// Prints how often a file's prices jump beyond a size: jump_rate prices.csv -0.05

#include <iostream>
#include <levykit/estimate/estimate.hpp>
#include <levykit/io/table.hpp>
#include <stdexcept>

int main(int count, char** words) {
  if (count != 3) {
    std::cerr << "usage: jump_rate FILE SIZE\n";
    return 2;
  }
  try {
    const levykit::Series series = levykit::io::read_series({words[1]});
    const levykit::Estimate estimate = levykit::estimate(series.view());
    const levykit::Rate rate = estimate.jump_rate(std::stod(words[2]));
    std::cout << rate.value << " per " << estimate.time_unit << " (" << rate.lower << " to " << rate.upper << ")\n";
  } catch (const std::invalid_argument& error) {
    std::cerr << error.what() << '\n';
    return 2;
  }
}
