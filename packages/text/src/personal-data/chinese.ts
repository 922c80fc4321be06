import type { Span } from "./kinds.js";
import { findSpans } from "./spans.js";

const HAN = /\p{Script=Han}/u;

/** The commonest surnames, less those that usually begin an ordinary word (方, 于, 任, 程, 向). */
const SURNAME =
  "(?:欧阳|司马|诸葛|上官|[王李张張刘劉陈陳杨楊黄黃赵趙吴吳周徐孙孫马朱胡郭何林罗郑梁谢宋唐许韩冯邓曹彭曾肖田董袁潘蒋蔡余杜叶苏魏吕丁沈姚卢姜崔钟谭陆汪范廖贾夏韦傅邹孟熊秦邱江尹薛闫雷侯陶贺顾毛郝龚邵钱戴莫孔汤高金石])";
// Chinese has no spaces, so a name ends at the first character that is likely to be grammar.
const GIVEN = String.raw`(?:(?![的了是在和与及或说要已将把被给对从向到于为也都就不没有会能请让这那们个吗呢吧负反表提确联电手来去今昨住想需打发申投])\p{Script=Han})`;
const ROLE =
  "(?:姓名|联系人|负责人|收件人|申请人|客户|用户|同事|员工|患者|工程师|经理|我叫|他叫|她叫|名叫|名字|我是|联系|通知|找|由)";
const TITLE = "(?:先生|女士|小姐|老师|医生|经理|主任|教授|博士|律师|同学)";
const ACT = "(?:说|表示|负责|反馈|提到|确认|住在|的(?:电话|手机|邮箱|身份证|地址))";
const ORDINARY_WORD =
  /^(?:周[一二三四五六日末期报会年边围]|高[级峰可性效并度速层中等校]|金[额融钱属]|马[上克]|何[时处种]|许[多可]|曾经|余[额下]|黄[金色]|罗马|苏[联格]|陆[续地军]|石油|范[围例]|谢谢|张[贴力]|毛[利病]|江[苏西南]|钱包|雷[达同])/;

const NAME = new RegExp(
  `(?<=${ROLE}[是为:]? ?)${SURNAME}${GIVEN}{1,2}|${SURNAME}${GIVEN}{0,2}(?=${TITLE})|` +
    `(?<!\\p{Script=Han})${SURNAME}${GIVEN}{1,2}(?=${ACT})`,
  "gu",
);

const PLACE = String.raw`(?:(?![在是为到至于的址往从和了])\p{Script=Han})`;
const ADDRESS = new RegExp(
  `(?:${PLACE}{2,6}?(?:省|自治区|市|区|县|镇)){0,4}${PLACE}{1,8}?(?:路|街|大道|巷|弄|胡同)` +
    String.raw` ?\d{1,5} ?[号號](?:院|楼)?(?:${PLACE}{0,8}? ?[\dA-Z]{1,5} ?(?:号楼|栋|幢|座|单元|层|楼|室)){0,4}`,
  "gu",
);

export function findChineseNames(text: string): Span[] {
  return HAN.test(text) ? findSpans(text, NAME, (name) => !ORDINARY_WORD.test(name)) : [];
}

/** A house number is sought first and the rest is read around it, which keeps the search linear. */
export function findChineseAddresses(text: string): Span[] {
  return findSpans(text, /(?<![线链电网])(?:路|街|大道|巷|弄|胡同) ?\d{1,5} ?[号號]/g).flatMap(
    (number) => {
      const offset = Math.max(0, number.start - 24);
      return findSpans(text.slice(offset, number.end + 32), ADDRESS)
        .map(({ start, end }) => ({ start: start + offset, end: end + offset }))
        .filter(({ start, end }) => start < number.start && end >= number.end);
    },
  );
}
