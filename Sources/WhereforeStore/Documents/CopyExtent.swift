import Wherefore

/// How much of an object a copy from a server holds.
package enum CopyExtent {
  /// Nobody said. A later copy is taken as whole, and any other is merged.
  case unknown
  /// Some of its keys, at any depth.
  case partial
  /// All of it. Nothing is known of the objects that it includes.
  case whole
  /// What a query asked for, of it and of the objects that it includes.
  case projected(ProjectionTree)

  /// The extent of what is included at a path.
  func below(_ path: [ExactString]) -> CopyExtent {
    switch self {
    case .unknown, .whole: .unknown
    case .partial: .partial
    case .projected(let shape): .projected(path.reduce(shape) { $0.below[$1] ?? .whole })
    }
  }

  /// Whether it is known which keys the copy would have, if they were set.
  var isExact: Bool {
    switch self {
    case .unknown, .partial: false
    case .whole, .projected: true
    }
  }

  /// Whether a later copy simply takes the place of the stored one.
  var isWholeIfLater: Bool {
    switch self {
    case .unknown, .whole: true
    case .partial: false
    case .projected(let shape): !shape.leavesKeysOut
    }
  }
}

/// How a copy's `updatedAt` stands to that of the stored object.
enum CopyAge {
  case older, same, later, undated

  /// Stored dates are text that sorts in order of time.
  init(of copy: String?, beside stored: String?) {
    guard let copy, let stored else {
      self = .undated
      return
    }
    switch Order(ExactString(copy), ExactString(stored)) {
    case .less: self = .older
    case .same: self = .same
    case .greater: self = .later
    }
  }
}
