//! Who may read a file of an image.

/// The owner, the group and the mode bits of a file.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Permissions {
    pub owner: u32,
    pub group: u32,
    pub mode: u16,
}

impl Permissions {
    /// Those of a folder that an image implies and does not list.
    pub const IMPLIED: Self = Self { owner: 0, group: 0, mode: 0o755 };
}

/// A bit of the mode, as it stands for "others".
#[derive(Clone, Copy)]
pub(crate) enum Access {
    Read = 0b100,
    /// For a folder, to enter it.
    Run = 0b001,
}

/// The user that an image runs as.
#[derive(Debug)]
pub(crate) struct User {
    pub name: String,
    pub home: String,
    id: u32,
    groups: Vec<u32>,
}

impl User {
    /// Takes `USER` or `USER:GROUP`, as names or numbers, and the text of `/etc/passwd` and
    /// `/etc/group`. `None` for a name that they lack, with which a container does not start.
    pub fn find(name: &str, passwd: &str, group_file: &str) -> Option<Self> {
        let (user, group) = name.split_once(':').unwrap_or((name, ""));
        let user = if user.is_empty() { "0" } else { user };
        let (accounts, groups) = (rows(passwd), rows(group_file));
        let account = accounts.iter().find(|row| row[0] == user || row[2] == user);
        let id = account.map_or(user, |row| row[2]).parse().ok()?;
        let groups = match (group, account) {
            ("", Some(account)) => {
                let joined =
                    groups.iter().filter(|row| row[3].split(',').any(|it| it == account[0]));
                joined.map(|row| row[2]).chain([account[3]]).collect()
            }
            ("", None) => vec!["0"],
            _ => vec![groups.iter().find(|row| row[0] == group).map_or(group, |row| row[2])],
        };
        let groups = groups.into_iter().map(|id| id.parse().ok()).collect::<Option<_>>()?;
        let home = account.and_then(|row| row.get(5)).unwrap_or(&"/");
        Some(Self { name: name.into(), home: (*home).into(), id, groups })
    }

    pub fn is_root(&self) -> bool {
        self.id == 0
    }

    pub fn may(&self, access: Access, file: Permissions) -> bool {
        let shift = match file {
            _ if file.owner == self.id => 6,
            _ if self.groups.contains(&file.group) => 3,
            _ => 0,
        };
        file.mode >> shift & access as u16 != 0
    }
}

/// Each row has a name, a password and a number, and then an account's group or a group's members.
fn rows(text: &str) -> Vec<Vec<&str>> {
    text.lines().map(|line| Vec::from_iter(line.split(':'))).filter(|row| row.len() >= 4).collect()
}
