//! Files from outside, turned into pixels of the wall.
