//! A game with every kind of field, played through libretick.
#![cfg(feature = "embed")]

use std::process::Command;

use retick::embed::{Options, Session};
use retick::{Channel, Game, Host, Result, Role, Setting, Text};

retick::labels! {
    enum Action { Wait, BlowUp, Refuse, Overflow, Leave }
}

retick::channel! {
    #[derive(Clone, Debug, PartialEq)]
    struct Order = channel("order").input().max_rows(4) {
        action: Action,
        amount: i16 = range(-5.0, 5.0),
        note: Text<4>,
        packet: Vec<u8> = range(0.0, 8.0),
    }

    #[derive(Clone, Debug, PartialEq)]
    struct Echo = channel("echo").held().max_rows(4) {
        id: u64 = role(Role::Key),
        on: bool,
        place: [f64; 2] = role(Role::Position).unit("m"),
        actions: [Action; 2],
        note: Text<4>,
        packet: Vec<u8>,
    }
}

struct Parrot {
    gain: f64,
}

impl Game for Parrot {
    const NAME: &'static str = "parrot";

    fn settings() -> Vec<Setting> {
        vec![Setting::integer("gain", 2).range(0.0, 9.0), Setting::file("song")]
    }

    fn create(host: &mut Host) -> Result<Self> {
        assert_eq!(host.file("song"), None);
        host.declare(30.0, &[Order::declaration(), Echo::declaration()]);
        match host.integer("gain") {
            0 => Err("no gain".into()),
            gain => Ok(Parrot { gain: gain.into() }),
        }
    }

    fn step(&mut self, host: &mut Host) -> Result<()> {
        for (place, mut order) in (0..).zip(host.input::<Order>()) {
            match order.action {
                Action::BlowUp => panic!("out of {}", &*order.note),
                Action::Refuse => return Err("not today".into()),
                Action::Overflow => order.note = "too long".into(),
                Action::Leave => host.finish(),
                Action::Wait => (),
            }
            host.publish([&Echo {
                id: u64::MAX - place,
                on: place == 0,
                place: [f64::from(order.amount) * self.gain, host.frame() as f64],
                actions: [order.action, Action::BlowUp],
                note: order.note,
                packet: order.packet,
            }]);
        }
        Ok(())
    }
}

fn order(action: Action, amount: i16) -> Order {
    Order { action, amount, note: "brie".into(), packet: vec![0, 255] }
}

fn open() -> Session<Parrot> {
    Session::open(&Options::default()).unwrap()
}

#[test]
fn rows_cross_both_ways_and_reach_the_trace() {
    let trace = format!("{}/parrot.rtk", env!("CARGO_TARGET_TMPDIR"));
    let settings = vec!["gain=3".into()];
    let options = Options {
        trace: Some(trace.clone().into()),
        replace: true,
        settings,
        ..Options::default()
    };
    let mut session = Session::<Parrot>::open(&options).unwrap();
    let orders = [order(Action::Leave, -2), Order { packet: vec![], ..order(Action::Wait, 1) }];
    assert!(session.input(&orders));
    session.step().unwrap();

    assert_eq!(session.rows::<Order>(), orders);
    assert_eq!(session.rows::<Echo>()[0].place, [3.0, 1.0]);
    assert_eq!((session.frame(), session.running(), session.game().gain), (1, false, 3.0));
    session.close().unwrap();

    let dump = Command::new("retick").args(["dump", &trace, "--json"]).output().unwrap();
    let last = concat!(
        r#"{"frame":1,"channel":"echo","id":"18446744073709551615","on":true,"place":[-6,1],"#,
        r#""actions":["leave","blow_up"],"note":"brie","packet":"00ff"}"#
    );
    assert_eq!(String::from_utf8_lossy(&dump.stdout).lines().last(), Some(last));
}

#[test]
fn a_panic_or_an_error_fails_the_session_with_its_message() {
    for (action, message) in [
        (Action::BlowUp, "panicked: out of brie (session.rs:"),
        (Action::Refuse, "not today"),
        (Action::Overflow, "the text \"too long\" has more than 4 bytes"),
    ] {
        let mut session = open();
        session.input([&order(action, 0)]);
        let error = session.step().unwrap_err().to_string();
        assert!(error.contains(message) && !session.running(), "{error}");
    }

    let options = Options { settings: vec!["gain=0".into()], ..Options::default() };
    assert!(Session::<Parrot>::open(&options).err().unwrap().to_string().contains("no gain"));
}

#[test]
fn an_input_outside_its_range_is_refused_and_the_game_goes_on() {
    let mut session = open();
    assert!(!session.input([&order(Action::Wait, 6)]));
    assert!(session.step().unwrap_err().to_string().contains("between -5 and 5"));
    session.step().unwrap();
}

#[test]
fn peers_have_the_same_digest_until_they_part() {
    let mut peers = [open(), open()];
    for (amounts, agree) in [([1, 1], true), ([1, 2], false)] {
        for (peer, amount) in peers.iter_mut().zip(amounts) {
            peer.input([&order(Action::Wait, amount)]);
            peer.step().unwrap();
        }
        assert_eq!(peers[0].digest() == peers[1].digest(), agree);
        assert_eq!(peers[0].channel_digest::<Echo>() == peers[1].channel_digest::<Echo>(), agree);
    }
}
