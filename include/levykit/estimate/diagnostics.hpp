#pragma once

#include <optional>
#include <string>
#include <vector>

#include "levykit/estimate/rate.hpp"

namespace levykit {

/// A generalized Pareto law fitted to the largest jumps on one side.
struct TailFit {
  double threshold = 0;
  double count = 0;
  Interval shape;
  Interval index;

  static constexpr auto fields() {
    return std::tuple{
        field("threshold", &TailFit::threshold, "The size beyond which it was fitted"),
        field("count", &TailFit::count, "The jumps beyond that"),
        field("shape", &TailFit::shape, "The generalized Pareto shape"),
        field("index", &TailFit::index, "Its inverse: moments are finite below this order. Infinite for a light tail")};
  }
};

struct Halves {
  Rate first;
  Rate second;
  double p_value = 1;

  static constexpr auto fields() {
    return std::tuple{
        field("first", &Halves::first, "The rate of jumps found in the first half of the time"),
        field("second", &Halves::second, "In the second half"),
        field("p_value", &Halves::p_value,
              "The chance of so large a difference at one rate, allowing for clustering within the halves")};
  }
};

/// The rate of jumps found beyond one magnitude, on both sides, under one setting.
struct Sensitivity {
  std::string setting;
  double size = 0;
  Rate rate;

  static constexpr auto fields() {
    return std::tuple{
        field("setting", &Sensitivity::setting, "The threshold or step used"),
        field("size", &Sensitivity::size, "The magnitude, which is the same in every row"),
        field("rate", &Sensitivity::rate, "The jumps found beyond it, over the time in which they could be")};
  }
};

struct Finding {
  std::string topic;
  std::string text;

  static constexpr auto fields() {
    return std::tuple{field("topic", &Finding::topic, "What it is about"),
                      field("text", &Finding::text, "The finding, in plain words")};
  }
};

struct Diagnostics {
  bool has_jumps = false;
  std::optional<Interval> activity_index;
  std::vector<TailFit> tails;
  double dispersion = 1;
  double widening = 1;
  std::optional<Halves> halves;
  std::vector<Sensitivity> sensitivity;
  std::vector<Finding> findings;

  static constexpr auto fields() {
    using D = Diagnostics;
    return std::tuple{
        field("has_jumps", &D::has_jumps, "Whether the data shows jumps"),
        field("activity_index", &D::activity_index,
              "The Blumenthal-Getoor index, from 0 to 2, as the smallest visible jumps suggest it"),
        field("tails", &D::tails, "The tail of each side that has enough jumps"),
        field("dispersion", &D::dispersion,
              "The variance of the count of jumps in long blocks of time, over Poisson's; at least 1"),
        field("widening", &D::widening,
              "Its root: the factor by which clustering widens the interval for the rate of all jumps"),
        field("halves", &D::halves, "The two halves of the sample compared"),
        field("sensitivity", &D::sensitivity, "How the rate moves with the threshold and the sampling step"),
        field("findings", &D::findings, "All of these in plain words")};
  }
};

}  // namespace levykit
