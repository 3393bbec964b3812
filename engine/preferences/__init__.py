"""The state that is learned by replaying the ratings, and the service that changes them."""
