//! Closed sets of words, spelt the same way in files, JSON and SQL.

/// A member of a closed set of words.
pub trait Word: Copy + 'static {
    /// Every member.
    const ALL: &'static [Self];

    /// How the member is spelt.
    fn as_str(self) -> &'static str;

    /// The member with this spelling.
    fn parse(text: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|word| word.as_str() == text)
    }
}

/// Declares an enum that implements [`Word`], `Display` and serde's traits from one list of spellings.
#[macro_export]
macro_rules! words {
    ($(#[$doc:meta])* $vis:vis enum $name:ident { $($(#[$item:meta])* $variant:ident = $text:literal,)+ }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
        $vis enum $name {
            $($(#[$item])* #[doc = concat!("\n\nSpelt `", $text, "`.")] #[serde(rename = $text)] $variant,)+
        }

        impl $crate::Word for $name {
            const ALL: &'static [Self] = &[$(Self::$variant),+];

            fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $text,)+
                }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad($crate::Word::as_str(*self))
            }
        }
    };
}
