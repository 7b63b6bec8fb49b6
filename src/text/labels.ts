/** The few words that code itself puts into a text. They are a table, since a model's would go out unchecked. */
export interface Labels {
  sources: string;
  analysis: string;
  disagreement: string;
  /** {} stands for a heading of the source. */
  underHeading: string;
  unchecked: string;
  example: string;
  aboutExample: string;
  from: string;
  gaps: string;
  /** Before a person's edit that failed. */
  failed: string;
}

type Row = [string, string, string, string, string, string, string, string, string, string];

// biome-ignore format: one language a line
const ROWS: Record<string, Row> = {
  en: ["Sources", "Analysis", "Sources disagree", "Under “{}” in its source", "Unchecked", "Example, unchecked: this code is in no source.", "About the example, unchecked", "From", "Not found in the sources", "Failed the check"],
  ar: ["المصادر", "تحليل", "المصادر متعارضة", "تحت عنوان «{}» في المصدر", "غير مدقَّق", "مثال غير مدقَّق: هذه الشفرة لا ترد في أي مصدر.", "عن المثال، غير مدقَّق", "من", "لم يرد في المصادر", "لم يجتز التدقيق"],
  de: ["Quellen", "Analyse", "Die Quellen widersprechen sich", "In der Quelle unter „{}“", "Ungeprüft", "Beispiel, ungeprüft: Dieser Code steht in keiner Quelle.", "Zum Beispiel, ungeprüft", "Aus", "In den Quellen nicht gefunden", "Prüfung nicht bestanden"],
  el: ["Πηγές", "Ανάλυση", "Οι πηγές διαφωνούν", "Στην πηγή, κάτω από «{}»", "Χωρίς έλεγχο", "Παράδειγμα, χωρίς έλεγχο: ο κώδικας δεν υπάρχει σε καμία πηγή.", "Για το παράδειγμα, χωρίς έλεγχο", "Από", "Δεν βρέθηκε στις πηγές", "Δεν πέρασε τον έλεγχο"],
  es: ["Fuentes", "Análisis", "Las fuentes discrepan", "En la fuente, bajo «{}»", "Sin verificar", "Ejemplo sin verificar: este código no figura en ninguna fuente.", "Sobre el ejemplo, sin verificar", "De", "No encontrado en las fuentes", "No superó la verificación"],
  fr: ["Sources", "Analyse", "Les sources divergent", "Dans la source, sous « {} »", "Non vérifié", "Exemple non vérifié : ce code ne figure dans aucune source.", "À propos de l’exemple, non vérifié", "Tiré de", "Non trouvé dans les sources", "Vérification échouée"],
  hi: ["स्रोत", "विश्लेषण", "स्रोतों में मतभेद है", "स्रोत में “{}” के अंतर्गत", "असत्यापित", "असत्यापित उदाहरण: यह कोड किसी स्रोत में नहीं है।", "उदाहरण के बारे में, असत्यापित", "स्रोत", "स्रोतों में नहीं मिला", "जाँच में विफल"],
  it: ["Fonti", "Analisi", "Le fonti non concordano", "Nella fonte, sotto «{}»", "Non verificato", "Esempio non verificato: questo codice non compare in nessuna fonte.", "Sull’esempio, non verificato", "Da", "Non trovato nelle fonti", "Verifica non superata"],
  ja: ["出典", "分析", "出典間で記述が異なる", "出典の「{}」の項より", "未検証", "未検証の例：このコードはどの出典にもありません。", "例の説明（未検証）", "引用元", "出典で確認できなかった点", "検証で不合格"],
  ko: ["출처", "분석", "출처마다 내용이 다름", "출처의 “{}” 항목에서", "미검증", "미검증 예시: 이 코드는 어느 출처에도 없습니다.", "예시 설명(미검증)", "인용", "출처에서 찾지 못한 내용", "검증 실패"],
  nl: ["Bronnen", "Analyse", "De bronnen spreken elkaar tegen", "In de bron onder ‘{}’", "Niet gecontroleerd", "Voorbeeld, niet gecontroleerd: deze code staat in geen enkele bron.", "Over het voorbeeld, niet gecontroleerd", "Uit", "Niet gevonden in de bronnen", "Controle niet doorstaan"],
  pl: ["Źródła", "Analiza", "Źródła są rozbieżne", "W źródle pod nagłówkiem „{}”", "Niesprawdzone", "Przykład, niesprawdzony: tego kodu nie ma w żadnym źródle.", "O przykładzie, niesprawdzone", "Z", "Nie znaleziono w źródłach", "Nie przeszło weryfikacji"],
  pt: ["Fontes", "Análise", "As fontes divergem", "Na fonte, sob “{}”", "Não verificado", "Exemplo não verificado: este código não consta de nenhuma fonte.", "Sobre o exemplo, não verificado", "De", "Não encontrado nas fontes", "Reprovado na verificação"],
  ru: ["Источники", "Анализ", "Источники расходятся", "В источнике под заголовком «{}»", "Не проверено", "Пример, не проверен: этого кода нет ни в одном источнике.", "О примере, не проверено", "Из", "Не найдено в источниках", "Не прошло проверку"],
  sv: ["Källor", "Analys", "Källorna går isär", "I källan under ”{}”", "Ej granskat", "Exempel, ej granskat: koden finns inte i någon källa.", "Om exemplet, ej granskat", "Från", "Hittades inte i källorna", "Klarade inte granskningen"],
  tr: ["Kaynaklar", "Analiz", "Kaynaklar çelişiyor", "Kaynakta “{}” başlığı altında", "Doğrulanmadı", "Örnek, doğrulanmadı: bu kod hiçbir kaynakta yok.", "Örnek hakkında, doğrulanmadı", "Kaynak", "Kaynaklarda bulunamadı", "Doğrulamadan geçmedi"],
  uk: ["Джерела", "Аналіз", "Джерела розходяться", "У джерелі під заголовком «{}»", "Не перевірено", "Приклад, не перевірено: цього коду немає в жодному джерелі.", "Про приклад, не перевірено", "З", "Не знайдено в джерелах", "Не пройшло перевірку"],
  zh: ["来源", "分析", "各来源说法不一", "见来源中的“{}”一节", "未经核实", "示例（未经核实）：此代码不见于任何来源。", "关于示例（未经核实）", "摘自", "来源中未找到的内容", "未通过核实"],
};

const rowOf = (language: string): Row | undefined => ROWS[language.split("-")[0] ?? ""];

export const hasLabels = (language: string): boolean => rowOf(language) !== undefined;

/** `language` is a BCP 47 tag. Without one, or for one that the table lacks, the labels are English. */
export function labelsFor(language = ""): Labels {
  const [sources = "", analysis = "", disagreement = "", underHeading = "", ...rest] = rowOf(language) ?? ROWS.en ?? [];
  const [unchecked = "", example = "", aboutExample = "", from = "", gaps = "", failed = ""] = rest;
  return { sources, analysis, disagreement, underHeading, unchecked, example, aboutExample, from, gaps, failed };
}

/** Whether a heading opens a list of sources, in any of these languages. */
export const headsSources = (heading: string): boolean =>
  /^(?:references|bibliography|works cited)$/i.test(heading) ||
  Object.values(ROWS).some(([sources]) => sources.toLowerCase() === heading.toLowerCase());
