//! What a public wall offers: link cards, feeds, likes, and its defences against a troll.

mod adverts;
mod cards;
mod cors;
mod feeds;
mod likes;
mod statistics;
