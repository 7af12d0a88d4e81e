//! Several moderators take random decisions, and take them back, on pictures and their copies.
//! After each, the wall must agree with a model that is a few lists.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use rand::{RngExt, SeedableRng, rngs::SmallRng, seq::IndexedRandom};
use tilewall_base::jobs::Job;
use tilewall_moderation::{
    ReviewerId, Staff, decisions,
    intake::{Intake, Uploader},
    operations,
    undo::{revert, rollback},
};
use tilewall_shared::{
    api::{
        EntryId, PictureId,
        moderation::{Decision, Rollback},
    },
    status::{
        Action::{self, *},
        Status::{self, *},
    },
};
use tilewall_wall::{
    OpenWall, blocklist,
    pictures::{self, PreparedPicture, text::PictureText},
    placement::wishes::Wish,
};

use super::copies::near_copy;
use crate::{
    steps,
    support::{Wall, picture},
};

/// Number 0 is an admin.
pub fn staff(number: usize) -> Staff {
    let reviewer = ReviewerId(number as i64);
    Staff { name: format!("staff {number}"), admin: number == 0, by_token: false, reviewer }
}

/// A drawing, and whether these are the pixels of its near copy.
type Pixels = (u64, bool);
/// A status and a reason.
type State = (Status, Option<String>);

struct Picture {
    id: PictureId,
    pixels: Pixels,
    state: State,
    /// The decision that gave it this state, followed by any undos that brought the state back.
    standing: Vec<usize>,
    history: Vec<Step>,
}

#[derive(Clone)]
struct Step {
    entry: usize,
    /// For an undo: the place in the history of the earliest step that it took back.
    undoes: Option<usize>,
    state_before: State,
    standing_before: Vec<usize>,
}

struct Block {
    picture: usize,
    pixels: Pixels,
    by: usize,
    in_force: bool,
}

struct Entry {
    /// Known only for those that a request has returned.
    id: Option<EntryId>,
    by: usize,
    /// The blocks that it put in force or out of it.
    blocks: Vec<(usize, bool)>,
}

#[derive(Default)]
struct Model {
    pictures: Vec<Picture>,
    blocks: Vec<Block>,
    entries: Vec<Entry>,
}

impl Model {
    fn is_blocked(&self, pixels: Pixels, except: &[usize]) -> bool {
        let mut blocks = self.blocks.iter().enumerate().filter(|(at, _)| !except.contains(at));
        blocks.any(|(_, block)| block.in_force && block.pixels == pixels)
    }

    /// The blocks on these pixels that an entry made, and that `by` may lift.
    fn liftable(&self, entry: usize, pixels: Pixels, by: usize) -> Vec<usize> {
        let made = self.entries[entry].blocks.iter().filter(|(_, in_force)| *in_force);
        let may = |at: &usize| {
            self.blocks[*at].pixels == pixels && [0, self.blocks[*at].by].contains(&by)
        };
        made.map(|(at, _)| *at).filter(may).collect()
    }

    fn log(&mut self, by: usize, blocks: Vec<(usize, bool)>) -> usize {
        blocks.iter().for_each(|&(at, in_force)| self.blocks[at].in_force = in_force);
        self.entries.push(Entry { id: None, by, blocks });
        self.entries.len() - 1
    }

    fn change(&mut self, at: usize, state: State, entry: usize, undoes: Option<usize>) {
        let picture = &mut self.pictures[at];
        let mut standing =
            undoes.map_or(Vec::new(), |it| picture.history[it].standing_before.clone());
        standing.push(entry);
        let state_before = std::mem::replace(&mut picture.state, state);
        let standing_before = std::mem::replace(&mut picture.standing, standing);
        picture.history.push(Step { entry, undoes, state_before, standing_before });
    }

    fn decide(&mut self, by: usize, at: usize, decision: &Decision) {
        let Picture { pixels, state: (status, _), ref standing, .. } = self.pictures[at];
        let (action, blocks) = (decision.action, decision.block || decision.action == Quarantine);
        let undone = standing.first().filter(|_| action == Undo);
        let lifted = undone.map_or(Vec::new(), |entry| self.liftable(*entry, pixels, by));
        let blocked = self.is_blocked(pixels, &lifted);
        let resembles = self.is_blocked((pixels.0, !pixels.1), &[]);
        let seconds_another = standing.first().is_some_and(|entry| self.entries[*entry].by != by);
        let to = match (action, status) {
            (Reject, Rejected) | (Remove, Removed) | (Quarantine, Quarantined)
                if seconds_another || decision.block && !blocked =>
            {
                status
            }
            (_, Quarantined) if by != 0 => return,
            (Approve, _) | (Undo, Removed) if blocked => return,
            (Approve, _) if resembles && !decision.despite_flags => return,
            _ => match status.after(action) {
                Some(Approved) => Placed,
                Some(status) => status,
                None => return,
            },
        };
        let mut changes: Vec<_> = lifted.into_iter().map(|block| (block, false)).collect();
        let has_own = self.blocks.iter().any(|block| block.picture == at && block.in_force);
        if blocks || (to, status) == (Erased, Quarantined) && !has_own {
            changes.push((self.blocks.len(), true));
            self.blocks.push(Block { picture: at, pixels, by, in_force: true });
        }
        let entry = self.log(by, changes);
        let reason = |status| match status {
            Rejected | Removed | Erased => decision.reason.clone(),
            _ => None,
        };
        self.change(at, (to, reason(to)), entry, None);
        for copy in 0..self.pictures.len() {
            let to = match self.pictures[copy].state.0 {
                _ if !blocks || self.pictures[copy].pixels != pixels => continue,
                Pending | Placed | Rejected | Removed if action == Quarantine => Quarantined,
                Pending => Rejected,
                Placed => Removed,
                _ => continue,
            };
            self.change(copy, (to, reason(to)), entry, None);
        }
        if to == Erased {
            self.pictures[at].history.clear();
            self.pictures[at].standing.clear();
            // Its blocks stay as they are now, whatever is taken back.
            for entry in &mut self.entries {
                entry.blocks.retain(|(block, _)| self.blocks[*block].picture != at);
            }
        }
    }

    fn revert(&mut self, by: usize, entry: usize) {
        let target = |(at, picture): (usize, &Picture)| {
            let step = picture.history.iter().position(|step| step.entry == entry)?;
            let may =
                picture.standing.contains(&entry) && (by == 0 || picture.state.0 != Quarantined);
            may.then(|| (at, vec![step]))
        };
        self.restore(by, self.pictures.iter().enumerate().filter_map(target).collect(), Vec::new());
    }

    fn roll_back(&mut self, moderator: usize) {
        let target = |(at, picture): (usize, &Picture)| {
            let (mut steps, mut end, mut standing) =
                (Vec::new(), picture.history.len(), &picture.standing);
            while let Some(step) = picture.history[..end].last() {
                if self.entries[step.entry].by == moderator {
                    end -= 1;
                    steps.insert(0, end);
                } else if let Some(undone) = step.undoes {
                    end = undone;
                } else {
                    break;
                }
                standing = &picture.history[end].standing_before;
            }
            (!steps.is_empty() && standing.first() != picture.standing.first())
                .then_some((at, steps))
        };
        let targets = self.pictures.iter().enumerate().filter_map(target).collect();
        let is_erased = |block: &Block| self.pictures[block.picture].state.0 == Erased;
        let theirs = |at: &usize| self.blocks[*at].by == moderator && !is_erased(&self.blocks[*at]);
        self.restore(0, targets, (0..self.blocks.len()).filter(theirs).collect());
    }

    /// Each target is a picture and the steps that are taken back, oldest first.
    fn restore(&mut self, by: usize, targets: Vec<(usize, Vec<usize>)>, lifted: Vec<usize>) {
        let mut changes = BTreeSet::new();
        for (at, steps) in &targets {
            let Picture { pixels, history, .. } = &self.pictures[*at];
            for entry in steps.iter().map(|step| history[*step].entry) {
                let own = self.entries[entry].blocks.iter();
                let own = own.filter(|(block, _)| self.blocks[*block].pixels == *pixels);
                changes.extend(own.map(|&(block, in_force)| (entry, block, in_force)));
            }
        }
        let earlier = changes.into_iter().rev().map(|(_, block, in_force)| (block, !in_force));
        let mut wanted =
            BTreeMap::from_iter(earlier.chain(lifted.iter().map(|block| (*block, false))));
        wanted.retain(|block, in_force| *in_force || [0, self.blocks[*block].by].contains(&by));
        let is_blocked = |pixels| {
            let mut blocks = self.blocks.iter().enumerate().filter(|(_, it)| it.pixels == pixels);
            blocks.any(|(at, block)| *wanted.get(&at).unwrap_or(&block.in_force))
        };
        let choose = |(at, steps): (usize, Vec<usize>)| {
            let Picture { pixels, history, .. } = &self.pictures[at];
            let may =
                |step: &usize| history[*step].state_before.0 != Placed || !is_blocked(*pixels);
            Some((at, steps.into_iter().find(may)?))
        };
        let moves: BTreeMap<usize, usize> = targets.into_iter().filter_map(choose).collect();
        let moved: Vec<Pixels> = moves.keys().map(|at| self.pictures[*at].pixels).collect();
        wanted.retain(|at, _| moved.contains(&self.blocks[*at].pixels) || lifted.contains(at));
        let returning = wanted.iter().filter(|(_, in_force)| **in_force);
        let returning: Vec<Pixels> = returning.map(|(at, _)| self.blocks[*at].pixels).collect();
        wanted.retain(|at, in_force| self.blocks[*at].in_force != *in_force);
        if moves.is_empty() && wanted.is_empty() {
            return;
        }
        let entry = self.log(by, wanted.into_iter().collect());
        for (&at, &step) in &moves {
            let state = self.pictures[at].history[step].state_before.clone();
            self.change(at, state, entry, Some(step));
        }
        for copy in (0..self.pictures.len()).filter(|copy| !moves.contains_key(copy)) {
            let Picture { pixels, state: (status, _), .. } = self.pictures[copy];
            let mut twins =
                moves.keys().map(|at| &self.pictures[*at]).filter(|it| it.pixels == pixels);
            let action =
                if twins.any(|it| it.state.0 == Quarantined) { Quarantine } else { Remove };
            if let Some(to) = status.after(action).filter(|_| returning.contains(&pixels)) {
                self.change(copy, (to, None), entry, None);
            }
        }
    }
}

fn prepared((drawing, is_near): Pixels) -> PreparedPicture {
    let pixels = if is_near { near_copy(drawing) } else { picture(drawing, 1, 1) };
    PreparedPicture::new(&pixels, PictureText::default())
}

/// Does one random thing to both, and says what.
async fn play(
    opened: &Arc<OpenWall>,
    intake: &Intake,
    model: &mut Model,
    rng: &mut SmallRng,
) -> String {
    let (by, roll) = (rng.random_range(0..3), rng.random_range(0..100));
    if roll < 14 || model.pictures.len() < 4 {
        let pixels = (rng.random_range(0..3), rng.random_bool(0.35));
        let sent = intake.accept(prepared(pixels), Wish::default(), Uploader::Token, None).await;
        assert_eq!(sent.is_err(), model.is_blocked(pixels, &[]));
        let (standing, history) = Default::default();
        let new = |id| Picture { id, pixels, state: (Pending, None), standing, history };
        model.pictures.extend(sent.map(|sent| new(sent.id)));
        return format!("upload {pixels:?}");
    }
    if roll < 72 || model.entries.is_empty() {
        let at = rng.random_range(0..model.pictures.len());
        let actions: &[Action] = match model.pictures[at].state.0 {
            _ if by == 0 && roll % 12 == 0 => &[Erase],
            Pending => &[Approve, Approve, Approve, Reject, Quarantine, Remove],
            _ => &[Remove, Remove, Undo, Undo, Undo, Quarantine, Reject, Approve],
        };
        let action = *actions.choose(rng).unwrap();
        let decision = Decision {
            reason: Some(format!("reason {roll}")),
            block: matches!(action, Reject | Remove) && rng.random_bool(0.5),
            despite_flags: rng.random_bool(0.3),
            ..Decision::new(vec![model.pictures[at].id], action)
        };
        let known = model.entries.len();
        model.decide(by, at, &decision);
        let entry = decisions::decide(opened, &staff(by), decision.clone()).await.unwrap().entry;
        assert_eq!(entry.is_some(), model.entries.len() > known, "{by}: {decision:?}");
        model.entries[known..].iter_mut().for_each(|new| new.id = entry);
        return format!("{by}: {decision:?}");
    }
    if roll < 96 {
        let known = (0..model.entries.len()).rev().filter(|at| model.entries[*at].id.is_some());
        let entry = *Vec::from_iter(known.take(4)).choose(rng).unwrap();
        let (id, known) = (model.entries[entry].id.unwrap(), model.entries.len());
        model.revert(by, entry);
        let undo = revert::entries(opened, &staff(by), vec![id]).await.unwrap().entry;
        assert_eq!(undo.is_some(), model.entries.len() > known, "{by}: revert {id}");
        model.entries[known..].iter_mut().for_each(|new| new.id = undo);
        return format!("{by}: revert {id}");
    }
    let has_acted = model.entries.iter().any(|entry| entry.by == by);
    model.roll_back(by);
    let work = Rollback { moderator: staff(by).name, since: 0, preview: false, background: true };
    let outcome = rollback::start(opened, &staff(0), work).await;
    assert!(outcome.is_ok() || !has_acted, "{outcome:?}");
    while operations::OperationRunner.run(opened).await.unwrap().has_more() {}
    format!("roll back {by}")
}

#[tokio::test]
async fn random_decisions_copies_undos_and_rollbacks_agree_with_a_simple_model() {
    for seed in 0..3 {
        let wall = Wall::new().await;
        let opened = wall.open(&[]).await;
        let intake = Intake::new(opened.clone());
        let (mut model, mut rng, mut played) =
            (Model::default(), SmallRng::seed_from_u64(seed), Vec::new());
        for _ in 0..150 {
            played.push(play(&opened, &intake, &mut model, &mut rng).await);
            steps::derive(&opened).await;
            steps::place_all(&opened, 1).await;
            for expected in &model.pictures {
                let record = pictures::get(opened.db(), expected.id).await.unwrap().unwrap();
                let state = (record.picture.status, record.picture.reason);
                assert_eq!(
                    state, expected.state,
                    "picture {}, seed {seed}: {played:#?}",
                    expected.id
                );
                if let Some(digest) = record.digest {
                    let is_blocked = !blocklist::blocked_digests(opened.db(), &[digest])
                        .await
                        .unwrap()
                        .is_empty();
                    assert_eq!(is_blocked, model.is_blocked(expected.pixels, &[]), "{played:#?}");
                    assert!(!(is_blocked && state.0 == Placed), "{played:#?}");
                }
            }
        }
        assert!(model.entries.len() > 30 && model.blocks.len() > 3, "seed {seed} does too little");
        wall.run(&["verify"]).await;
    }
}
