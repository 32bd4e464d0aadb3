import Wherefore

/// Finds the observers that a change concerns, through an index of their queries, so that the rest cost nothing.
struct ChangeRouter {
  private struct Observer {
    let inbox: Inbox
    let interest: Interest
    /// The number of its screen in the index.
    let number: Int
  }

  private let options: CompileOptions
  private var observers: [ObjectIdentifier: Observer] = [:]
  private var screens: ScreenIndex
  private var inboxesByScreen: [Int: Inbox] = [:]
  private var inboxesByTopic: [Topic: [ObjectIdentifier: Inbox]] = [:]
  private var routedVersion = 0

  init(options: CompileOptions) {
    self.options = options
    screens = ScreenIndex(limits: options.limits)
  }

  mutating func remove(_ inbox: Inbox) {
    guard let observer = observers.removeValue(forKey: ObjectIdentifier(inbox)) else { return }
    screens.remove(observer.number)
    inboxesByScreen[observer.number] = nil
    for topic in observer.interest.topics {
      inboxesByTopic[topic]?[ObjectIdentifier(inbox)] = nil
      if inboxesByTopic[topic]?.isEmpty == true { inboxesByTopic[topic] = nil }
    }
  }

  mutating func setInterest(_ interest: Interest, of inbox: Inbox, since version: Int) throws {
    let key = ObjectIdentifier(inbox)
    if let known = observers[key]?.interest, known.screen == interest.screen,
      known.topics.isSuperset(of: interest.topics)
    {
      return
    }
    let number = try screens.insert(interest.screen, executor: options.executor(on: nil))
    remove(inbox)
    observers[key] = Observer(inbox: inbox, interest: interest, number: number)
    inboxesByScreen[number] = inbox
    for topic in interest.topics { inboxesByTopic[topic, default: [:]][key] = inbox }
    // Commits after the observer's snapshot were routed without knowing of this interest.
    if routedVersion > version { inbox.add(.unknown, version: routedVersion) }
  }

  /// `changes` is nil if they are not known.
  mutating func route(_ changes: [Change]?, version: Int) {
    routedVersion = version
    guard let changes else { return tell(.unknown) { _ in true } }
    tell(.unknown, under: .anything)
    for change in changes {
      tell(.changed(change.topic, change.pointer), under: change.topic)
      switch change.topic {
      case .objects(let className): route(change, toObserversOf: className)
      case .structure: tell(.changed(.structure, nil)) { _ in true }
      case .label, .anything: break
      }
    }
  }

  private func route(_ change: Change, toObserversOf className: ExactString) {
    guard screens.hasScreens(for: className.text) else { return }
    // An object that cannot be tested here is left to each query, which reports what is wrong with it.
    guard let objectId = change.pointer?.objectId, let before = try? verdicts(change.old, in: className),
      let after = try? verdicts(change.new, in: className)
    else { return tell(.unknown) { $0.className == className } }
    for number in Set(before.keys).union(after.keys) {
      let isSettled = [before[number], after[number]].allSatisfy { $0?.isSettled != false }
      let countChange = (after[number] == nil ? 0 : 1) - (before[number] == nil ? 0 : 1)
      let notice = Notice.candidate(objectId: objectId, countChange: isSettled ? countChange : nil)
      inboxesByScreen[number]?.add(notice, version: routedVersion)
    }
  }

  /// The verdicts of the screens that do not rule an object out.
  private func verdicts(_ json: [UInt8]?, in className: ExactString) throws -> [Int: ScreenIndex.Verdict] {
    guard let object = try json?.withUnsafeBufferPointer(QueryObject.init(stored:)) else { return [:] }
    return Dictionary(try screens.verdicts(for: object, className: className.text)) { first, _ in first }
  }

  private func tell(_ notice: Notice, under topic: Topic) {
    for (_, inbox) in inboxesByTopic[topic] ?? [:] { inbox.add(notice, version: routedVersion) }
  }

  private func tell(_ notice: Notice, toThose isConcerned: (Interest) -> Bool) {
    for observer in observers.values where isConcerned(observer.interest) {
      observer.inbox.add(notice, version: routedVersion)
    }
  }
}
