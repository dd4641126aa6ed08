//! The CAs that replicas share, and the steps of a rotation.
//!
//! A successor is added when a third of the signer's life is left. It takes over once the API server trusts it. The
//! old CA then leaves the keyring, and lingers in the `caBundle` until its last leaf has expired.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::{Context, Result};
use jiff::Timestamp;

use super::authority::Authority;
use super::trust::{Anchor, Bundle};

const SIGNER: [&str; 2] = ["ca.crt", "ca.key"];
const SUCCESSOR: [&str; 2] = ["next.crt", "next.key"];

#[derive(Clone, Copy, Debug)]
pub(crate) struct Lifetimes {
    pub(crate) authority: Duration,
    pub(crate) leaf: Duration,
}

#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Keyring {
    pub(crate) signer: Authority,
    successor: Option<Authority>,
}

impl Keyring {
    /// Reads the data of a Secret. A broken successor is left out, since nothing was signed with it.
    pub(crate) fn read<'a>(file: impl Fn(&str) -> Option<&'a [u8]>, now: Timestamp) -> Result<Self> {
        let read = |names: [&str; 2]| {
            let [certificate, key] = names.map(|name| file(name).with_context(|| format!("{name} is missing")));
            Authority::from_pem(certificate?, key?, now)
        };
        Ok(Self { signer: read(SIGNER)?, successor: read(SUCCESSOR).ok() })
    }

    pub(crate) fn files(&self) -> BTreeMap<&'static str, String> {
        let authorities = [(SIGNER, Some(&self.signer)), (SUCCESSOR, self.successor.as_ref())];
        let present = authorities.into_iter().filter_map(|(names, authority)| Some((names, authority?)));
        present.flat_map(|([crt, key], ca)| [(crt, ca.anchor.pem()), (key, ca.key_pem().to_owned())]).collect()
    }

    pub(crate) fn anchors(&self) -> Bundle {
        [&self.signer].into_iter().chain(&self.successor).map(|authority| authority.anchor.clone()).collect()
    }

    /// What to store in place of a lost keyring. The signer that is remembered stays, so that no call fails, but it
    /// gets a successor: whoever deletes the Secret expects a new key.
    pub(crate) fn replacement(lost: Option<&Self>, now: Timestamp, lifetimes: Lifetimes) -> Result<Self> {
        let fresh = Authority::generate(now, lifetimes.authority)?;
        Ok(match lost.filter(|lost| lost.signer.anchor.expires > now) {
            Some(lost) => Self { signer: lost.signer.clone(), successor: Some(fresh) },
            None => Self { signer: fresh, successor: None },
        })
    }

    /// The next step of a rotation, if one is due.
    pub(crate) fn advance(
        &self,
        now: Timestamp,
        lifetimes: Lifetimes,
        is_trusted: impl Fn(&Anchor) -> bool,
    ) -> Result<Option<Self>> {
        Ok(match &self.successor {
            Some(next) => is_trusted(&next.anchor).then(|| Self { signer: next.clone(), successor: None }),
            None if now.checked_add(lifetimes.authority / 3)? >= self.signer.anchor.expires => {
                Some(Self::replacement(Some(self), now, lifetimes)?)
            }
            None => None,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const HOUR: Duration = Duration::from_hours(1);
    const LIFETIMES: Lifetimes = Lifetimes { authority: Duration::from_hours(90), leaf: HOUR };

    fn at(hours: u32) -> Timestamp {
        "2030-01-01T00:00:00Z".parse::<Timestamp>().unwrap() + HOUR * hours
    }

    fn read(files: &BTreeMap<&str, String>, now: Timestamp) -> Result<Keyring> {
        Keyring::read(|name| files.get(name).map(String::as_bytes), now)
    }

    #[test]
    fn a_successor_signs_only_once_it_is_trusted() {
        let first = Keyring::replacement(None, at(0), LIFETIMES).unwrap();
        assert!(first.advance(at(59), LIFETIMES, |_| true).unwrap().is_none());

        let both = first.advance(at(60), LIFETIMES, |_| true).unwrap().unwrap();
        assert!(both.signer == first.signer && both.anchors().len() == 2);
        assert!(read(&both.files(), at(60)).unwrap() == both);
        assert!(both.advance(at(80), LIFETIMES, |anchor| *anchor == first.signer.anchor).unwrap().is_none());

        let second = both.advance(at(80), LIFETIMES, |_| true).unwrap().unwrap();
        assert_eq!(second.anchors().iter().map(|anchor| anchor.expires).collect::<Vec<_>>(), [at(150)]);
    }

    #[test]
    fn an_unusable_signer_is_refused_with_its_cause() {
        let [one, other] = [0, 0].map(|hours| Keyring::replacement(None, at(hours), LIFETIMES).unwrap().files());
        let cause = |files, now| read(&files, now).err().unwrap().to_string();
        assert_eq!(cause(one.clone(), at(91)), "the certificate expired at 2030-01-04T18:00:00Z");
        let mixed = BTreeMap::from([("ca.crt", one["ca.crt"].clone()), ("ca.key", other["ca.key"].clone())]);
        assert_eq!(cause(mixed, at(1)), "the key does not belong to the certificate");
        assert_eq!(cause(BTreeMap::new(), at(1)), "ca.crt is missing");
    }

    #[test]
    fn a_leaf_never_outlives_its_signer() {
        let signer = Keyring::replacement(None, at(0), LIFETIMES).unwrap().signer;
        assert_eq!(signer.issue(&["localhost".into()], at(89), HOUR * 5).unwrap().expires, at(90));
    }
}
