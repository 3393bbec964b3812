"""What the screens ask of a `RatingSession`, besides rating and repair. All run on the worker."""
