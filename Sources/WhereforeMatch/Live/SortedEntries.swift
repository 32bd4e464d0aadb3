/// The entries of one signature in order, cut into short runs so that adding or removing one moves few others.
struct SortedEntries {
  /// Says that the objects with this key, and at least this mark, may pass a screen.
  struct Entry: Comparable {
    let key: UInt32
    let mark: UInt32
    let screen: UInt32

    static func < (left: Entry, right: Entry) -> Bool {
      (left.key, left.mark, left.screen) < (right.key, right.mark, right.screen)
    }
  }

  /// A run is split when it reaches this, which fills three kilobytes.
  private static let longestRun = 252

  /// None is empty.
  private var runs: [[Entry]] = []
  /// The last entry of each run, side by side for a quick search.
  private var lasts: [Entry] = []
  private(set) var count = 0

  mutating func insert(_ entry: Entry) {
    count += 1
    guard !runs.isEmpty else {
      runs = [[entry]]
      lasts = [entry]
      return
    }
    let index = min(lasts.countOfPrefix { $0 < entry }, runs.count - 1)
    runs[index].insert(entry, at: runs[index].countOfPrefix { $0 < entry })
    lasts[index] = max(lasts[index], entry)
    guard runs[index].count >= Self.longestRun else { return }
    let half = Self.longestRun / 2
    lasts.insert(runs[index][half - 1], at: index)
    runs.replaceSubrange(index...index, with: [Array(runs[index][..<half]), Array(runs[index][half...])])
  }

  /// The entry must be there.
  mutating func remove(_ entry: Entry) {
    count -= 1
    let index = lasts.countOfPrefix { $0 < entry }
    runs[index].remove(at: runs[index].countOfPrefix { $0 < entry })
    if let last = runs[index].last {
      lasts[index] = last
    } else {
      runs.remove(at: index)
      lasts.remove(at: index)
    }
  }

  /// Adds the screens under a key whose marks are no higher than `mark`.
  func collect(key: UInt32, upTo mark: UInt32, into found: inout [UInt32]) {
    for run in runs[lasts.countOfPrefix { $0.key < key }...] {
      for entry in run[run.countOfPrefix { $0.key < key }...] {
        guard entry.key == key, entry.mark <= mark else { return }
        found.append(entry.screen)
      }
    }
  }

  func collectAll(into found: inout [UInt32]) {
    for run in runs { found += run.lazy.map(\.screen) }
  }
}
