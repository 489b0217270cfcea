// Words that say nothing about a document's topic, in English and Japanese.

const STOP_WORDS = new Set(
  `about above across after again against all almost along already also although always am among an and another any
  anyone anything are around as at away back be became because become been before being below between both but by came
  can cannot come could did do does doing done down during each either else enough etc even ever every everyone
  everything few for from further get gets getting go goes going gone got had has have having he hence her here hers
  herself him himself his how however if in indeed into is it its itself just least less let like made make makes many
  may me might more most much must my myself near neither never no none nor not nothing now of off often oh on once one
  only onto or other others our ours ourselves out over own per perhaps put quite rather really said same say says
  several shall she should since so some someone something sometimes still such take than that the thee their theirs
  them themselves then there thereby therefore thereof these they thing things this those thou though three through
  throughout thus thy to together too toward towards two under unless until unto up upon us very via was way we well
  went were what whatever when where whereas whether which while who whom whose why will with within without would yes
  yet you your yours yourself
  私 僕 俺 君 彼 彼女 自分 我々 私たち 彼ら 誰 何 人 方 者 事 物 時 所 為 様 等 他 際 点 面 中 内 外 上 下 前 後 間 次 今 年 月 日
  分 回 個 本 第 各 約 全 的 一 二 三 四 五 六 七 八 九 十 百 千 万 一つ 二つ 一方 場合 以上 以下 以外 今回 全て 非常 特に 更に 既に
  実際 同じ 同様 及び 又は 例えば 無い 良い 多い 下さい 思い 行い 使い 出来 通り 必要 可能 あまり かなり やはり やっぱり つまり より
  もちろん たくさん ほとんど いろいろ しっかり ちょうど そこ ところ ところで しかし ただし および あるいは ません ましょ でしょ なけれ
  あり なり おり とおり により つもり ばかり くらい ぐらい だけ など ほど こそ さえ けれど だろ そんな こんな みんな あなた わたし`.split(
    /\s+/,
  ),
);

/** The auxiliaries that an apostrophe joins to a pronoun or a verb. */
const CONTRACTION = /(?:n't|'(?:m|re|ve|ll|d))$/;
const HIRAGANA_ONLY = /^[\p{sc=Hiragana}ー]+$/u;
/** The last syllables of verbs, which the segmenter leaves inflected, and of particles. */
const VERB_ENDING = /[うくぐすつぬぶむるっれてたでだ]$/;
const PARTICLE_ENDING = /[にはのもをとがかなばらせずいきしえ]$/;

/** `word` is normalized. Japanese keeps mostly nouns and adjectives, as a part-of-speech filter would. */
export function isStopWord(word: string): boolean {
  if (STOP_WORDS.has(word) || CONTRACTION.test(word) || VERB_ENDING.test(word)) return true;
  return HIRAGANA_ONLY.test(word) && (word.length < 3 || PARTICLE_ENDING.test(word));
}
